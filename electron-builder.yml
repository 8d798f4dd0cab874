appId: app.honk.Honk
productName: Honk
copyright: The Honk authors
directories:
  output: release
  buildResources: assets
files:
  - dist
  - assets/*.png
  - docs/*.md
  - '!**/node_modules/node-pty/{src,deps,third_party,prebuilds/win32-*}'
  - '!**/node_modules/@libsql/*-musl/**'
# Programs cannot be run, native modules loaded, or the manual opened from inside the archive.
asarUnpack:
  - dist/native/**
  - docs/**
  - '**/node_modules/{node-pty,@libsql}/**'
# Every native module ships prebuilt against N-API.
npmRebuild: false
publish: null
mac:
  category: public.app-category.developer-tools
  minimumSystemVersion: '13.0'
  extendInfo:
    LSUIElement: true
  # Both halves of the universal app carry both architectures' copies of these.
  x64ArchFiles: '**/{*.node,spawn-helper,honk-helper}'
linux:
  category: System
  # `honk` is the CLI.
  executableName: honk-app
