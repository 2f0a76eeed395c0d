app: agents
httpApi:
  deployments:
    local:
      - subdomain: agents
        agents:
          Caller: {}
          Counter: {}
          Model: {}
          Worker: {}
