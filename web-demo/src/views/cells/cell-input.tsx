import { useState } from 'preact/hooks';
import type { Field } from '../../links/fields';
import { typeset } from '../../numbers';

interface Props {
  label: string;
  field: Field<number>;
  value: number;
  /** Tab reaches one cell of a grid, and arrow keys the rest. */
  first: boolean;
  onChange: (value: number) => void;
}

/** A cell to type in. Text that is not yet a value, such as a lone minus, lasts until it is left. */
export function CellInput({ label, field, value, first, onChange }: Props) {
  const [draft, setDraft] = useState<{ text: string; of: number }>();
  const parse = (text: string) => field.parse(text.trim().toLowerCase().replace('−', '-'));
  const text = draft?.of === value ? draft.text : typeset(field.format(value));
  return (
    <input
      aria-label={label}
      aria-invalid={parse(text) === undefined}
      autocomplete="off"
      tabIndex={first ? 0 : -1}
      value={text}
      onFocus={(event) => event.currentTarget.select()}
      onBlur={() => setDraft(undefined)}
      onInput={({ currentTarget: { value: typed } }) => {
        const parsed = parse(typed);
        setDraft({ text: typed, of: parsed ?? value });
        if (parsed !== undefined) onChange(parsed);
      }}
    />
  );
}
