import { useEffect, useRef, type FormEvent, type ReactElement, type ReactNode } from 'react';
import { valueAt, type SettingsPage, type Value } from '../../src-main/contract/settings/editing.ts';
import { autoKillCaveat } from '../../src-main/contract/settings/settings.ts';
import { CommandLineOffer } from '../components/command-line-offer.tsx';
import { Empty, Notice } from '../components/notice.tsx';
import { refresh, useReading } from '../queries.ts';
import { useStore } from '../store.ts';
import { ConflictDialog } from './conflict-dialog.tsx';
import { change, editsOf, useDrafts } from './drafts.ts';
import {
  AUTO_KILL,
  idOf,
  METRICS,
  PROTECT,
  SECTIONS,
  STATSD,
  THRESHOLD,
  toDraft,
  WEBHOOK,
} from './fields.ts';
import type { Draft, Field } from './fields.ts';
import { MetricsStatus, StatsdStatus, TestButton, WebhookStatus } from './integration-status.tsx';
import { ProtectMatches } from './protect-matches.tsx';
import { Row } from './row.tsx';
import { SaveBar } from './save-bar.tsx';
import { dismissOutcome, objectionsTo, PAGE, save, useSaving } from './saving.ts';
import { FileRow, LoginRow, NotificationRow, OpenFileButton, SelfTestRow } from './this-computer.tsx';
import './settings.css';

const AUTOMATIC = ['auto_kill_threshold', 'auto_release', 'auto_clean'];
const SUSPENDED = 'Suspended. As soon as the file is fixed, it goes on as the file says.';

export function Settings(): ReactElement {
  const { value: page, error: loadError } = useReading(PAGE);
  const { conflicts, only } = useSaving();
  // An edit to the file brings a snapshot, even when the scan fails.
  const snapshot = useStore((state) => state.snapshot);
  useEffect(() => void refresh(PAGE), [snapshot]);
  return (
    <>
      {loadError && <Notice trouble>{loadError}</Notice>}
      {page ? <Form page={page} /> : !loadError && <Empty title="Loading…" />}
      {conflicts.length > 0 && (
        <ConflictDialog
          conflicts={conflicts}
          onResolve={(winner) => void save(only, winner)}
          onClose={dismissOutcome}
        />
      )}
    </>
  );
}

function Form({ page }: { page: SettingsPage }): ReactElement {
  const form = useRef<HTMLFormElement>(null);
  const pending = useDrafts((state) => state.pending);
  // Until a save is tried, a value may only be half typed.
  const wasRefused = useSaving(({ stage }) => stage === 'refused');
  const objections = objectionsTo(wasRefused ? editsOf(pending) : [], page);
  const isBroken = page.problem !== null;
  const isUnknown = isBroken && !page.is_last_good;
  const saved = (field: Field): Value => valueAt(page.settings, field) ?? [];
  const shown = (field: Field): Draft => pending[idOf(field)]?.draft ?? toDraft(saved(field));

  function edit(field: Field, draft: Draft): void {
    const seen = { from: saved(field), stamp: field === WEBHOOK ? page.webhook_stamp : undefined };
    change(field, draft, seen, useSaving.getState().stage === 'saving');
  }

  function revealFault(): void {
    requestAnimationFrame(() => {
      const control = form.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
      control?.focus();
      control?.closest('li')?.scrollIntoView({ block: 'center' });
    });
  }

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    if (!(await save())) revealFault();
  }

  return (
    <form ref={form} className="settings" noValidate onSubmit={(event) => void submit(event)}>
      <SaveBar isBroken={isBroken} faults={objections.size} />
      {isBroken && (
        <div className="notice trouble offer">
          <p className="grow" role="alert">
            {page.problem}. Until that is fixed, Honk frees and ends nothing, and nothing can be saved here.
            {page.is_last_good && ' These are the last settings that could be read.'}
          </p>
          <OpenFileButton />
        </div>
      )}
      {Object.entries(SECTIONS).map(([title, fields]) => (
        <Section key={title} title={title}>
          {fields.map((field) => (
            <Row
              key={field.label}
              label={field.label}
              hint={field.hint}
              choices={field.choices}
              saved={saved(field)}
              draft={isUnknown && typeof saved(field) === 'number' ? '' : shown(field)}
              error={
                objections.has(idOf(field)) ? `“${field.label}” ${objections.get(idOf(field))}.` : undefined
              }
              isUnknown={isBroken}
              action={field === WEBHOOK && <TestButton onRefused={revealFault} />}
              onChange={(draft) => edit(field, draft)}
              isEdited={idOf(field) in pending}
            >
              {field === WEBHOOK && <WebhookStatus />}
              {field === METRICS && <MetricsStatus />}
              {field === STATSD && <StatsdStatus />}
              {isBroken && AUTOMATIC.includes(field.key) && <p className="trouble">{SUSPENDED}</p>}
              {!isBroken && <Remark field={field} shown={shown} />}
            </Row>
          ))}
        </Section>
      ))}
      <Section title="This computer">
        <LoginRow />
        <NotificationRow />
        <SelfTestRow />
        <FileRow file={page.file} />
      </Section>
      <CommandLineOffer />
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
