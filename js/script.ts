// The classic script. A second injection keeps the first copy, and with it the brain that is running.
import * as api from './index.ts';

// An own property, because an element with this id would show through the window's prototype chain.
if (!Object.hasOwn(globalThis, 'SnappyBrain')) globalThis.SnappyBrain = { ...api };
