<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-cuda">
    <comment>CUDA source</comment>
    <sub-class-of type="text/x-c++src"/>
    <glob pattern="*.cu"/>
  </mime-type>
  <mime-type type="application/x-heddle-report">
    <comment>Heddle report</comment>
    <glob pattern="*.heddle"/>
  </mime-type>
  <mime-type type="text/x-heddle-lesson">
    <comment>Heddle lesson</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.lesson"/>
  </mime-type>
</mime-info>
