import { TERMINALS } from '../../features/handovers.ts';
import { leftoverService } from '../../features/leftovers/for-tasks.ts';
import { runHost } from '../../features/tasks/host/host.ts';

runHost(leftoverService(TERMINALS));
