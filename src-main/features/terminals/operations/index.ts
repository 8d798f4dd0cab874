export * from './agents.ts';
export * from './bug-report.ts';
export * from './charts.ts';
export * from './limit.ts';
export * from './usage.ts';
