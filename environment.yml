# The toolchain. `npm start` installs from this list, into .toolchain/, whatever it does not find on PATH.
name: webnn-wasm
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
  - nlohmann_json=3.12
  - cmake>=3.25
  - ninja
  - nodejs>=24
  - clang-tools=21
