app: bindings

httpApi:
  deployments:
    local:
      - subdomain: bindings
        agents:
          Desk: {}
          Mill: {}
