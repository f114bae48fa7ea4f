<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/slicewatch/kernels">
    <file>engine/item-tile.cl</file>
    <file>engine/item.h</file>
    <file>engine/step-calls.cl</file>
    <file>engine/step-round.cl</file>
    <file>engine/step.h</file>
    <file>engine/plain.h</file>
    <file>engine/sentinel.cl</file>
    <file>jobs/mandelbrot.cl</file>
    <file>jobs/mandelbrot.job</file>
    <file>jobs/orbits.cl</file>
    <file>jobs/orbits.job</file>
    <file>engine/probe.h</file>
    <file>jobs/paths.cl</file>
    <file>jobs/paths.job</file>
    <file>jobs/primes.cl</file>
    <file>jobs/primes.job</file>
    <file>jobs/tournament.cl</file>
    <file>jobs/tournament.job</file>
  </gresource>
</gresources>
