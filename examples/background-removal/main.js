import 'webnn-wasm/polyfill';
import { loadAndCompile, loadLiteRt, Tensor } from '@litertjs/core';

const MODEL = '/node_modules/@mediapipe/selfie_segmentation/selfie_segmentation.tflite';
/** The model takes a square of RGB from 0 to 1, and gives the chance that each pixel is of a person. */
const SIDE = 256;

async function loadModel() {
  // LiteRT.js reaches WebNN only through its JSPI build.
  await loadLiteRt('/node_modules/@litertjs/core/wasm/', { jspi: true });
  return loadAndCompile(MODEL, { accelerator: 'webnn' });
}

/** A square canvas that is opaque where the picture shows a person. */
async function findPerson(model, picture) {
  const square = new OffscreenCanvas(SIDE, SIDE).getContext('2d');
  square.drawImage(picture, 0, 0, SIDE, SIDE);
  const image = square.getImageData(0, 0, SIDE, SIDE);
  const rgb = image.data.filter((_, index) => index % 4 !== 3);

  const input = new Tensor(
    Float32Array.from(rgb, (value) => value / 255),
    [1, SIDE, SIDE, 3],
  );
  const [output] = await model.run([input]);
  for (const [pixel, chance] of (await output.data()).entries()) image.data[4 * pixel + 3] = 255 * chance;
  input.delete();
  output.delete();

  square.putImageData(image, 0, 0);
  return square.canvas;
}

const [chooser, status, result] = ['picture', 'status', 'result'].map((id) => document.getElementById(id));

async function removeBackground(model, file) {
  const picture = await createImageBitmap(file);
  const mask = await findPerson(model, picture);
  const { width, height } = picture;
  const canvas = Object.assign(result, { width, height }).getContext('2d');
  canvas.drawImage(picture, 0, 0);
  canvas.globalCompositeOperation = 'destination-in';
  canvas.drawImage(mask, 0, 0, width, height);
  picture.close();
  status.textContent = `Removed the background of ${file.name}.`;
}

function report(error) {
  status.textContent = `That failed: ${error.message}`;
}

await loadModel().then((model) => {
  chooser.addEventListener('change', () => chooser.files[0] && removeBackground(model, chooser.files[0]).catch(report));
  chooser.disabled = false;
  status.textContent = 'Choose a picture.';
}, report);
