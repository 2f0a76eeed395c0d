spring:
  application:
    name: shop
weir:
  data: shop-data
  port: 9006
  jwt:
    issuer: issuer
    audience: shop
    pem: issuer.pem
  agents:
    price-list:
      config:
        tax-percent: 19
        key: ${PRICE_KEY}
