export interface OutputFlags {
  json?: boolean;
  color?: boolean;
}
