app: runaways
httpApi:
  deployments:
    local:
      - subdomain: runaways
        agents:
          Wild: {}
          Tame: {}
