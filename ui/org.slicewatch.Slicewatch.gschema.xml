<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="slicewatch">
  <enum id="org.slicewatch.Slicewatch.Profile">
    <value nick="balanced" value="0"/>
    <value nick="smooth" value="1"/>
    <value nick="full" value="2"/>
  </enum>
  <schema id="org.slicewatch.Slicewatch" path="/org/slicewatch/Slicewatch/">
    <key name="window-size" type="(ii)">
      <default>(1280, 820)</default>
      <summary>The window’s width and height</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="style" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>"system"</default>
      <summary>Light or dark, or as the desktop is</summary>
    </key>
    <key name="devices" type="as">
      <default>[]</default>
      <summary>The ids of the chosen devices; none for the default one</summary>
    </key>
    <key name="profile" enum="org.slicewatch.Slicewatch.Profile">
      <default>"balanced"</default>
      <summary>How hard to drive the devices</summary>
    </key>
    <key name="limit-ms" type="d">
      <range min="0" max="1e9"/>
      <default>0</default>
      <summary>A stated run-time limit; 0 for the detected one</summary>
    </key>
    <key name="job" type="ay">
      <default>b"primes"</default>
      <summary>The last job: a built-in’s name, or a file</summary>
    </key>
    <key name="job-changes" type="a{ss}">
      <default>{}</default>
      <summary>The size and values that were changed in that job</summary>
    </key>
    <key name="export-folder" type="ay">
      <default>b""</default>
      <summary>The folder of the last export</summary>
    </key>
  </schema>
</schemalist>
