// webnn-wasm/polyfill: defines navigator.ml and WebNN's interfaces as globals.
import './generated/globals.js';
import { install } from './webnn/install.js';

install();
