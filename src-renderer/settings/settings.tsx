import { useId, useState, type FormEvent, type ReactElement, type ReactNode } from 'react';
import type { SettingsChanges, SettingsPage } from '../../src-main/contract/settings/editing.ts';
import { request } from '../bridge.ts';
import { CommandLineOffer } from '../components/command-line-offer.tsx';
import { Empty, Notice } from '../components/notice.tsx';
import { useAction, useScanned } from '../hooks.ts';
import { fromDraft, savedValue, SECTIONS, toDraft, type Draft, type Field, type Value } from './fields.ts';
import './settings.css';

const load = (): Promise<SettingsPage> => request('settings');
const loadLoginItem = (): Promise<boolean> => request('launchesAtLogin');

export function Settings(): ReactElement {
  const { value: page, error } = useScanned(load);
  // Only what was edited is kept here and saved, so edits to the file show through and survive.
  const [drafts, setDrafts] = useState(new Map<Field, Draft>());
  const { value: launchesAtLogin = false } = useScanned(loadLoginItem);
  const action = useAction();
  if (!page) return error ? <Notice trouble>{error}</Notice> : <Empty title="Loading…" />;

  const save = (event: FormEvent): void => {
    event.preventDefault();
    const changes: SettingsChanges = {};
    for (const [field, draft] of drafts) {
      changes[field.table] = {
        ...changes[field.table],
        [field.key]: fromDraft(draft, savedValue(page.settings, field)),
      };
    }
    action.run(() => request('saveSettings', changes).then(() => setDrafts(new Map())));
  };

  return (
    <form className="settings" onSubmit={save}>
      <header>
        <h1>Settings</h1>
        {action.done && drafts.size === 0 && <output className="muted">Saved</output>}
        <button className="primary" disabled={drafts.size === 0 || page.problem !== null}>
          Save
        </button>
      </header>
      {page.problem && (
        <Notice trouble>
          {page.problem}. Fix it in an editor. Until then Honk ends nothing, and these are the defaults.
        </Notice>
      )}
      {action.error && <Notice trouble>Nothing was saved. {action.error}</Notice>}
      {Object.entries(SECTIONS).map(([title, fields]) => (
        <Section key={title} title={title}>
          {fields.map((field) => {
            const saved = savedValue(page.settings, field);
            return (
              <Row
                key={field.label}
                label={field.label}
                hint={field.hint}
                saved={saved}
                draft={drafts.get(field)}
                onChange={(draft) => setDrafts(new Map(drafts).set(field, draft))}
              />
            );
          })}
        </Section>
      ))}
      <Section title="This computer">
        <Row
          label="Launch at login"
          hint="Starts in the tray, without this window. Applies at once."
          saved={launchesAtLogin}
          onChange={(enabled) =>
            action.run(() => request('launchAtLogin', enabled === true).then(() => request('rescan')))
          }
        />
      </Section>
      <CommandLineOffer />
      <p className="muted">
        These live in <code>{page.file}</code>, along with program patterns, the webhook and metrics. Edits
        there apply at once.
      </p>
    </form>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section className="panel">
      <h2>{title}</h2>
      <ul className="rows">{children}</ul>
    </section>
  );
}

interface RowProps {
  label: string;
  hint: string;
  saved: Value;
  draft?: Draft;
  onChange(draft: Draft): void;
}

function Row({ label, hint, saved, draft = toDraft(saved), onChange }: RowProps): ReactElement {
  const id = useId();
  return (
    <li>
      <div className="grow">
        <label htmlFor={id}>{label}</label>
        <p id={`${id}-hint`} className="muted">
          {hint}
        </p>
      </div>
      <Control id={id} saved={saved} draft={draft} onChange={onChange} />
    </li>
  );
}

function Control({
  id,
  saved,
  draft,
  onChange,
}: Required<Omit<RowProps, 'label' | 'hint'>> & { id: string }): ReactElement {
  const common = { id, 'aria-describedby': `${id}-hint` };
  if (typeof draft === 'boolean') {
    return (
      <input
        {...common}
        type="checkbox"
        checked={draft}
        onChange={({ target }) => onChange(target.checked)}
      />
    );
  }
  if (typeof saved === 'number') {
    return (
      <input
        {...common}
        type="number"
        min={0}
        required
        value={draft}
        onChange={({ target }) => onChange(target.value)}
      />
    );
  }
  return <textarea {...common} rows={2} value={draft} onChange={({ target }) => onChange(target.value)} />;
}
