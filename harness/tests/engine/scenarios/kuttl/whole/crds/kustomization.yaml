resources: [bases/knob.yml]
