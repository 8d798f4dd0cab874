appId: app.honk.Honk
productName: Honk
directories:
  output: release
  buildResources: assets
files:
  - dist
  - assets/*.png
  - docs/*.md
# Every native module ships prebuilt against N-API.
npmRebuild: false
mac:
  category: public.app-category.developer-tools
  extendInfo:
    LSUIElement: true
linux:
  category: System
  executableName: honk-app
