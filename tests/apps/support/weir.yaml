app: support

httpApi:
  deployments:
    local:
      - subdomain: support
        agents:
          Kiosk: {}
          Lounge: {}
          Inbox: {}
          Team: {}
          Customer: {}
