<?xml version="1.0"?>
<testsuite name="cart" tests="32" failures="0" errors="0" skipped="1">
  <testcase classname="cart" name="test_creates_draft" time="0.104"/>
  <testcase classname="cart" name="test_updates_draft" time="0.141"/>
  <testcase classname="cart" name="test_deletes_draft" time="0.178"/>
  <testcase classname="cart" name="test_lists_draft" time="0.215"/>
  <testcase classname="cart" name="test_rejects_draft" time="0.252"/>
  <testcase classname="cart" name="test_retries_draft" time="0.289"/>
  <testcase classname="cart" name="test_rounds_draft" time="0.326"/>
  <testcase classname="cart" name="test_sorts_draft" time="0.363"/>
  <testcase classname="cart" name="test_creates_order" time="0.400"/>
  <testcase classname="cart" name="test_updates_order" time="0.437"/>
  <testcase classname="cart" name="test_deletes_order" time="0.474"/>
  <testcase classname="cart" name="test_lists_order" time="0.511"/>
  <testcase classname="cart" name="test_rejects_order" time="0.548"/>
  <testcase classname="cart" name="test_retries_order" time="0.585"><skipped message="needs a network"/></testcase>
  <testcase classname="cart" name="test_rounds_order" time="0.622"/>
  <testcase classname="cart" name="test_sorts_order" time="0.659"/>
  <testcase classname="cart" name="test_creates_refund" time="0.696"/>
  <testcase classname="cart" name="test_updates_refund" time="0.733"/>
  <testcase classname="cart" name="test_deletes_refund" time="0.770"/>
  <testcase classname="cart" name="test_lists_refund" time="0.807"/>
  <testcase classname="cart" name="test_rejects_refund" time="0.844"/>
  <testcase classname="cart" name="test_retries_refund" time="0.881"/>
  <testcase classname="cart" name="test_rounds_refund" time="0.918"/>
  <testcase classname="cart" name="test_sorts_refund" time="0.955"/>
  <testcase classname="cart" name="test_creates_total" time="0.992"/>
  <testcase classname="cart" name="test_updates_total" time="0.129"/>
  <testcase classname="cart" name="test_deletes_total" time="0.166"/>
  <testcase classname="cart" name="test_lists_total" time="0.203"/>
  <testcase classname="cart" name="test_rejects_total" time="0.240"/>
  <testcase classname="cart" name="test_retries_total" time="0.277"/>
  <testcase classname="cart" name="test_rounds_total" time="0.314"/>
  <testcase classname="cart" name="test_sorts_total" time="0.351"/>
</testsuite>
