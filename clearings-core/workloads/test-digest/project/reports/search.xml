<?xml version="1.0"?>
<testsuite name="search" tests="32" failures="0" errors="0" skipped="0">
  <testcase classname="search" name="test_creates_draft" time="0.106"/>
  <testcase classname="search" name="test_updates_draft" time="0.143"/>
  <testcase classname="search" name="test_deletes_draft" time="0.180"/>
  <testcase classname="search" name="test_lists_draft" time="0.217"/>
  <testcase classname="search" name="test_rejects_draft" time="0.254"/>
  <testcase classname="search" name="test_retries_draft" time="0.291"/>
  <testcase classname="search" name="test_rounds_draft" time="0.328"/>
  <testcase classname="search" name="test_sorts_draft" time="0.365"/>
  <testcase classname="search" name="test_creates_order" time="0.402"/>
  <testcase classname="search" name="test_updates_order" time="0.439"/>
  <testcase classname="search" name="test_deletes_order" time="0.476"/>
  <testcase classname="search" name="test_lists_order" time="0.513"/>
  <testcase classname="search" name="test_rejects_order" time="0.550"/>
  <testcase classname="search" name="test_retries_order" time="0.587"/>
  <testcase classname="search" name="test_rounds_order" time="0.624"/>
  <testcase classname="search" name="test_sorts_order" time="0.661"/>
  <testcase classname="search" name="test_creates_refund" time="0.698"/>
  <testcase classname="search" name="test_updates_refund" time="0.735"/>
  <testcase classname="search" name="test_deletes_refund" time="0.772"/>
  <testcase classname="search" name="test_lists_refund" time="0.809"/>
  <testcase classname="search" name="test_rejects_refund" time="0.846"/>
  <testcase classname="search" name="test_retries_refund" time="0.883"/>
  <testcase classname="search" name="test_rounds_refund" time="0.920"/>
  <testcase classname="search" name="test_sorts_refund" time="0.957"/>
  <testcase classname="search" name="test_creates_total" time="0.994"/>
  <testcase classname="search" name="test_updates_total" time="0.131"/>
  <testcase classname="search" name="test_deletes_total" time="0.168"/>
  <testcase classname="search" name="test_lists_total" time="0.205"/>
  <testcase classname="search" name="test_rejects_total" time="0.242"/>
  <testcase classname="search" name="test_retries_total" time="0.279"/>
  <testcase classname="search" name="test_rounds_total" time="0.316"/>
  <testcase classname="search" name="test_sorts_total" time="0.353"/>
</testsuite>
