# A placeholder: the chart is for rendering, and no such image exists.
image: example.com/shop:1.0
service:
  port: 80
metrics:
  enabled: false
