import type { ReactElement } from 'react';
import { ActivityRow } from '../components/activity-row.tsx';
import { Listing } from '../components/listing.tsx';
import { useScanned } from '../queries.ts';

export function Activity(): ReactElement {
  return (
    <>
      <h1>Activity</h1>
      <Listing
        label="Alerts and remedies"
        loaded={useScanned('activity', undefined)}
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
