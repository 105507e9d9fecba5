export const memoryOverSessions=0
