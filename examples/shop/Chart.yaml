apiVersion: v2
name: shop
description: Healthy with its default values, and broken with some others.
version: 1.0.0
