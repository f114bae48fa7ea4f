<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/slicewatch/kernels">
    <file>engine/item-tile.cl</file>
    <file>engine/item.h</file>
    <file>engine/step.h</file>
    <file>jobs/primes.cl</file>
    <file>jobs/primes.job</file>
  </gresource>
</gresources>
