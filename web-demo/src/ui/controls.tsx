import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import type { Limits } from '../links/fields';
import { clamp, typeset } from '../numbers';

interface Control<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

interface Choosing<T> extends Control<T> {
  options: readonly T[];
  /** What an option is called, if not by its value. */
  nameOf?: (option: T) => string;
}

/** Binds a control to one of a view's settings: `<Switch {...bind('backward')} />`. */
export function binder<S>(settings: S, update: (change: Partial<S>) => void) {
  return <K extends keyof S>(key: K) => ({
    value: settings[key],
    onChange: (value: S[K]) => update({ [key]: value } as unknown as Partial<S>),
  });
}

export function Group({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="group">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Segmented<T extends string>(props: Choosing<T>) {
  const { label, value, options, onChange, nameOf = String } = props;
  const name = useId();
  return (
    <div class="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {nameOf(option)}
        </label>
      ))}
    </div>
  );
}

export function Select<T extends string>(props: Choosing<T>) {
  const { label, value, options, onChange, nameOf = String } = props;
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {options.map((option) => (
          <option value={option}>{nameOf(option)}</option>
        ))}
      </select>
    </div>
  );
}

export function Stepper({ label, value, limits, onChange }: Control<number> & { limits: Limits }) {
  const button = (verb: string, sign: string, next: number) => {
    const possible = next === clamp(next, limits.min, limits.max);
    return (
      <button
        aria-label={`${verb} ${label}`}
        aria-disabled={!possible}
        onClick={() => possible && onChange(next)}
      >
        {sign}
      </button>
    );
  };
  return (
    <div class="field">
      <span>{label}</span>
      <span class="stepper">
        {button('Decrease', '−', value - 1)}
        <output aria-label={label}>{typeset(value)}</output>
        {button('Increase', '+', value + 1)}
      </span>
    </div>
  );
}

export function Slider(props: Control<number> & { limits: Limits; shown?: string }) {
  const { label, value, limits, onChange, shown } = props;
  const id = useId();
  return (
    <div class="field slider">
      <label for={id}>{label}</label>
      <b aria-hidden="true">{shown ?? typeset(value)}</b>
      <input
        id={id}
        type="range"
        min={limits.min}
        max={limits.max}
        value={value}
        aria-valuetext={shown}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

export function Switch({ label, value, onChange }: Control<boolean>) {
  return (
    <label class="field">
      {label}
      <input
        class="switch"
        type="checkbox"
        role="switch"
        checked={value}
        onChange={() => onChange(!value)}
      />
    </label>
  );
}
