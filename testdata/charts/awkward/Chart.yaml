apiVersion: v2
name: awkward
version: 1.0.0
