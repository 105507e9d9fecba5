// Turns WebNN's WebIDL into web/generated: conversion tables and TypeScript types.
import fs from 'node:fs';
import path from 'node:path';
import { readModel } from './idl/model.mjs';
import { writeTables } from './idl/tables.mjs';
import { writeDirectTypes, writeGlobalTypes, writeWebnnTypes } from './idl/types.mjs';

const WRITERS = { tables: writeTables, webnn: writeWebnnTypes, globals: writeGlobalTypes, operators: writeDirectTypes };

export function generateIdl() {
  const folder = path.join(import.meta.dirname, '../web/generated');
  fs.mkdirSync(folder, { recursive: true });
  const model = readModel();
  for (const [name, write] of Object.entries(WRITERS)) {
    const lines = ["// Generated from WebNN's WebIDL by scripts/generate-idl.mjs.", ...write(model), ''];
    fs.writeFileSync(path.join(folder, `${name}.ts`), lines.join('\n'));
  }
}

if (process.argv[1] === import.meta.filename) generateIdl();
