app: rooms

httpApi:
  deployments:
    local:
      - subdomain: rooms
        agents:
          Room: {}
          Square: {}
