app: filler
httpApi:
  deployments:
    local:
      - subdomain: filler
        agents:
          Filler: {}
