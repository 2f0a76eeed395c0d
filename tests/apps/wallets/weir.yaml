app: wallets
httpApi:
  deployments:
    local:
      - subdomain: wallets
        agents:
          Wallet: {}
          Teller: {}
          Quote: {}
