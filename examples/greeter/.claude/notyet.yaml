apps:
  web:
    build: npx --no -- vite build --sourcemap --minify false
    start: npx --no -- vite preview --port {port} --strictPort
