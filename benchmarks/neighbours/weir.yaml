app: neighbours
httpApi:
  deployments:
    local:
      - subdomain: neighbours
        agents:
          Pipe: {}
          Counter: {}
          Hog: {}
