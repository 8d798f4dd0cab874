import type { ReactElement } from 'react';
import { CommandLineOffer } from '../components/command-line-offer.tsx';
import { WithUsage } from '../components/with-scan.tsx';
import { RunningAgents } from '../leftovers/running-agents.tsx';
import { RaiseLimitButton } from '../limit/raise-limit-button.tsx';
import { useStore } from '../store.ts';
import { useAnnouncedProjects } from '../tasks/projects.ts';
import { RecoveryOffer } from '../tasks/recovery-offer.tsx';
import { Cards } from './cards.tsx';
import { Findings } from './findings.tsx';
import { ForgottenSessions } from './forgotten-sessions.tsx';
import { Headline } from './headline.tsx';
import { WhileClosed } from './while-closed.tsx';
import './overview.css';

export function Overview(): ReactElement {
  const agents = useStore((state) => state.snapshot.leftovers?.agents);
  const { value: projects } = useAnnouncedProjects();

  return (
    <WithUsage>
      {(usage) => (
        <>
          <header className="headline">
            <Headline usage={usage} />
            <RaiseLimitButton isOffered={usage.pool_level !== 'ok' && usage.higher_limit !== null} />
          </header>
          <Findings />
          <ForgottenSessions usage={usage} />
          <RecoveryOffer projects={projects} />
          <WhileClosed usage={usage} />
          <Cards usage={usage} projects={projects} />
          <RunningAgents agents={agents ?? []} />
          <CommandLineOffer dismissible />
        </>
      )}
    </WithUsage>
  );
}
