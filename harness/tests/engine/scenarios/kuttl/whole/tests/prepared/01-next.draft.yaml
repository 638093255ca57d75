kind: TestStep
commands: [command: "false"]
