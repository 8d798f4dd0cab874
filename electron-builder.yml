appId: app.honk.Honk
productName: Honk
# Only on npm is the name longer. The packages' files and the desktop know the app by this one.
extraMetadata:
  name: honk
copyright: The Honk authors
directories:
  output: release
  buildResources: assets
files:
  - dist
  - assets/*.png
  - docs/**/*.md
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
    # macOS asks on Honk's behalf for what a task's agent does, as it does for a terminal, and refuses in silence
    # without these. All but the last also need their entitlement.
    NSAppleEventsUsageDescription: Honk is restarting an app for you, or a program in one of your tasks wants to control one.
    NSMicrophoneUsageDescription: A program in one of your tasks wants to use the microphone.
    NSCameraUsageDescription: A program in one of your tasks wants to use the camera.
    NSLocalNetworkUsageDescription: A program in one of your tasks, or an integration that you set up, wants to reach your local network.
  entitlements: assets/entitlements.mac.plist
  # Both halves of the universal app carry both architectures' copies of these.
  x64ArchFiles: '**/{*.node,spawn-helper,honk-helper}'
linux:
  category: System
  # `honk` is the CLI.
  executableName: honk-app
