"""Real servers and a real node, and small stand-ins for cert-manager and the operators."""
