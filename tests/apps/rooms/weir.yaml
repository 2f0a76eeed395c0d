app: rooms

httpApi:
  deployments:
    local:
      - subdomain: rooms
        agents:
          Room: {}
      - domain: rooms.example
        agents:
          Square: {}
