<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-graphstep-project">
    <comment>GraphStep project</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.graphstep"/>
  </mime-type>
  <mime-type type="application/x-tensorflow-graph">
    <comment>TensorFlow graph</comment>
    <glob pattern="*.pb"/>
    <glob pattern="*.pbtxt"/>
    <glob pattern="*.ckpt*.meta"/>
    <glob pattern="events.out.tfevents.*"/>
  </mime-type>
</mime-info>
