import type { ReactElement } from 'react';
import type { Activity as Item } from '../../src-main/contract/monitor/history.ts';
import { request } from '../bridge.ts';
import { ActivityRow } from '../components/activity-row.tsx';
import { Listing } from '../components/listing.tsx';
import { useScanned } from '../hooks.ts';

const load = (): Promise<Item[]> => request('activity');

export function Activity(): ReactElement {
  return (
    <>
      <h1>Activity</h1>
      <Listing
        label="Alerts and remedies"
        loaded={useScanned(load)}
        empty={[
          'Nothing has happened yet',
          'Alerts appear here, and so does everything that Honk does to a process.',
        ]}
      >
        {(item, index) => <ActivityRow key={index} item={item} />}
      </Listing>
    </>
  );
}
