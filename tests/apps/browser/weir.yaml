manifestVersion: "1.6.0"
app: browser

environments:
  local:
    default: true
    server: local

httpApi:
  deployments:
    local:
      - subdomain: browser
        agents:
          Feed: {}
