<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.slicewatch.Slicewatch</id>
  <metadata_license>CC0-1.0</metadata_license>
  <name>Slicewatch</name>
  <summary>Run long GPU jobs without freezing the desktop</summary>
  <description>
    <p>
      A graphics driver stops any OpenCL launch that runs for more than a few seconds. Slicewatch
      cuts a job into launches far too short for that, collects every result, and shows it all live.
    </p>
    <ul>
      <li>Run your own kernel, unchanged</li>
      <li>See each device’s run-time limit, and whether it drives a display</li>
      <li>Pause, resume after a crash, and share a job between devices</li>
      <li>Browse the results while they arrive, and export them as CSV</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.slicewatch.Slicewatch.desktop</launchable>
  <provides>
    <binary>slicewatch</binary>
    <binary>slicewatch-cli</binary>
    <mediatype>application/x-slicewatch-job</mediatype>
  </provides>
  <requires>
    <display_length compare="ge">600</display_length>
  </requires>
  <supports>
    <control>keyboard</control>
    <control>pointing</control>
  </supports>
  <translation type="gettext">slicewatch</translation>
  <content_rating type="oars-1.1"/>
</component>
