<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="cases.csv" tests="4" failures="1" errors="1" skipped="1">
  <testcase classname="ScaledAdd" name="right"><system-out>cycles: 2483&#10;findings: none&#10;worst element: z[0,0] is 5 for 5.25</system-out></testcase>
  <testcase classname="ScaledAdd" name="wrong"><failure message="z[0] is 5 for 5.25; 8 of 8 are beyond the tolerance"></failure><system-out>cycles: 2483&#10;findings: none&#10;worst element: z[0] is 5 for 5.25; 8 of 8 are beyond the tolerance</system-out></testcase>
  <testcase classname="ScaledAdd" name="invalid"><error message="cases.csv:4: input_shapes has 2 tensors, but input_dtypes has 1; with --repeat-types it serves for all"></error></testcase>
  <testcase classname="ScaledAdd" name="off"><skipped message="is_enabled is false"></skipped></testcase>
</testsuite>
