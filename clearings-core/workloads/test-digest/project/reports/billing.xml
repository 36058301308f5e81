<?xml version="1.0"?>
<testsuite name="billing" tests="32" failures="1" errors="0" skipped="0">
  <testcase classname="billing" name="test_creates_draft" time="0.107"/>
  <testcase classname="billing" name="test_updates_draft" time="0.144"/>
  <testcase classname="billing" name="test_deletes_draft" time="0.181"/>
  <testcase classname="billing" name="test_lists_draft" time="0.218"/>
  <testcase classname="billing" name="test_rejects_draft" time="0.255"/>
  <testcase classname="billing" name="test_retries_draft" time="0.292"/>
  <testcase classname="billing" name="test_rounds_draft" time="0.329"/>
  <testcase classname="billing" name="test_sorts_draft" time="0.366"/>
  <testcase classname="billing" name="test_creates_order" time="0.403"/>
  <testcase classname="billing" name="test_updates_order" time="0.440"/>
  <testcase classname="billing" name="test_deletes_order" time="0.477"/>
  <testcase classname="billing" name="test_lists_order" time="0.514"/>
  <testcase classname="billing" name="test_rejects_order" time="0.551"/>
  <testcase classname="billing" name="test_retries_order" time="0.588"/>
  <testcase classname="billing" name="test_rounds_order" time="0.625"/>
  <testcase classname="billing" name="test_sorts_order" time="0.662"/>
  <testcase classname="billing" name="test_creates_refund" time="0.699"/>
  <testcase classname="billing" name="test_updates_refund" time="0.736"/>
  <testcase classname="billing" name="test_deletes_refund" time="0.773"/>
  <testcase classname="billing" name="test_lists_refund" time="0.810"/>
  <testcase classname="billing" name="test_rejects_refund" time="0.847"/>
  <testcase classname="billing" name="test_retries_refund" time="0.884"/>
  <testcase classname="billing" name="test_rounds_refund" time="0.921"/>
  <testcase classname="billing" name="test_sorts_refund" time="0.958"/>
  <testcase classname="billing" name="test_creates_total" time="0.995"/>
  <testcase classname="billing" name="test_updates_total" time="0.132"/>
  <testcase classname="billing" name="test_deletes_total" time="0.169"/>
  <testcase classname="billing" name="test_lists_total" time="0.206"/>
  <testcase classname="billing" name="test_rejects_total" time="0.243"/>
  <testcase classname="billing" name="test_retries_total" time="0.280"/>
  <testcase classname="billing" name="test_rounds_total" time="0.317"><failure message="assert 409 == 200">tests/billing.py:220: AssertionError</failure></testcase>
  <testcase classname="billing" name="test_sorts_total" time="0.354"/>
</testsuite>
