import type { FormEvent, ReactElement, ReactNode } from 'react';
import { valueAt, type SettingsPage, type Value } from '../../src-main/contract/settings/editing.ts';
import { autoKillCaveat } from '../../src-main/contract/settings/wording.ts';
import { request } from '../bridge.ts';
import { CommandLineOffer } from '../components/command-line-offer.tsx';
import { Empty, Notice } from '../components/notice.tsx';
import { useAction, useScanned } from '../hooks.ts';
import { ConflictDialog } from './conflict-dialog.tsx';
import { AUTO_KILL, PROTECT, SECTIONS, THRESHOLD, toDraft, type Draft, type Field } from './fields.ts';
import { ProtectMatches } from './protect-matches.tsx';
import { Row } from './row.tsx';
import { useDrafts } from './use-drafts.ts';
import './settings.css';

const load = (): Promise<SettingsPage> => request('settings');
const loadLoginItem = (): Promise<boolean> => request('launchesAtLogin');

export function Settings(): ReactElement {
  const { value: page, error } = useScanned(load);
  const { value: launchesAtLogin = false } = useScanned(loadLoginItem);
  const drafts = useDrafts();
  const action = useAction();
  if (!page) return error ? <Notice trouble>{error}</Notice> : <Empty title="Loading…" />;

  const isBroken = page.problem !== null;
  const saved = (field: Field): Value => valueAt(page.settings, field) ?? [];
  const shown = (field: Field): Draft => drafts.pending.get(field)?.draft ?? toDraft(saved(field));
  const save = (event: FormEvent): void => {
    event.preventDefault();
    action.run(drafts.save);
  };
  const setLoginItem = async (enabled: Draft): Promise<void> => {
    await request('launchAtLogin', enabled === true);
    await request('rescan');
  };

  return (
    <>
      <form className="settings" onSubmit={save}>
        <header>
          <h1>Settings</h1>
          {action.done && drafts.pending.size === 0 && <output className="muted">Saved</output>}
          {drafts.pending.size > 0 && <output className="muted">Not saved yet</output>}
          <button className="primary" disabled={drafts.pending.size === 0 || isBroken}>
            Save
          </button>
        </header>
        {isBroken && (
          <Notice trouble>
            {page.problem}. Fix it in an editor. Until then Honk ends and releases nothing, and watches with
            these defaults.
          </Notice>
        )}
        {action.error && <Notice trouble>Nothing was saved. {action.error}</Notice>}
        {Object.entries(SECTIONS).map(([title, fields]) => (
          <Section key={title} title={title}>
            {fields.map((field) => (
              <Row
                key={field.label}
                label={field.label}
                hint={field.hint}
                saved={saved(field)}
                draft={shown(field)}
                isUnknown={isBroken}
                onChange={(draft) => drafts.change(field, saved(field), draft)}
              >
                {!isBroken && <Remark field={field} shown={shown} />}
              </Row>
            ))}
          </Section>
        ))}
        <Section title="This computer">
          <Row
            label="Launch at login"
            hint="Starts in the tray, without this window. Applies at once."
            saved={launchesAtLogin}
            onChange={(enabled) => action.run(() => setLoginItem(enabled))}
          />
        </Section>
        <CommandLineOffer />
        <p className="muted">
          These live in <code>{page.file}</code>, along with program patterns, the webhook and metrics. Edits
          there apply at once.
        </p>
      </form>
      {drafts.conflicts.length > 0 && (
        <ConflictDialog
          conflicts={drafts.conflicts}
          onResolve={(winner) => action.run(() => drafts.resolve(winner))}
          onClose={drafts.postpone}
        />
      )}
    </>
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

/** What a field would really do, where that is not plain from its value. */
function Remark({ field, shown }: { field: Field; shown(field: Field): Draft }): ReactNode {
  if (field === PROTECT) return <ProtectMatches text={String(shown(PROTECT))} />;
  if (field !== AUTO_KILL) return null;
  const caveat = autoKillCaveat({
    threshold: Number(shown(THRESHOLD)),
    auto_kill_threshold: Number(shown(AUTO_KILL)),
  });
  return caveat && <p>{caveat}</p>;
}
