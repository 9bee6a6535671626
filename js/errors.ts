/** For a wrong kind of argument. `op` is the public name of the operation. */
export function typeError(op: string, message: string): TypeError {
  return new TypeError(`${op}: ${message}`);
}

/** For a wrong value, shape, length or size. */
export function rangeError(op: string, message: string): RangeError {
  return new RangeError(`${op}: ${message}`);
}

/** The built-in class of an object, such as `Float32Array`, whichever realm it comes from. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

const LONGEST_LIST = 17;
const LONGEST_TEXT = 40;

/** A short description of any value, for a message. */
export function describe(value: unknown, depth = 0): string {
  if (typeof value === 'string') return `'${value.slice(0, LONGEST_TEXT)}'`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) {
    if (depth > 1) return '[...]';
    const items = Array.from(value.slice(0, LONGEST_LIST), (item) => describe(item, depth + 1));
    return `[${items.join(', ')}${value.length > LONGEST_LIST ? ', ...' : ''}]`;
  }
  if (typeof value !== 'object' || value === null) return String(value);
  const name = classOf(value);
  return name === 'Object' ? 'an object' : `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}
