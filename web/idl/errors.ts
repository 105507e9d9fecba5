// The DOMExceptions that the API throws.

export const invalidState = (message: string) => new DOMException(message, 'InvalidStateError');

export const notSupported = (message: string) => new DOMException(message, 'NotSupportedError');

export const outOfMemory = (what: string) => new DOMException(`Out of memory for ${what}`, 'UnknownError');
