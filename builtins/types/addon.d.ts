interface Bindings {
  addon: {
    /** Returns what the addon's initialiser does. In the static build it always throws. */
    load(path: string, url: string, flags: number, exports: object): unknown;
    /** Runs the addons' clean-up hooks and finalizers. The static build has none. */
    cleanUp?(): void;
    /** `'6'` or `'7'`, on 32-bit ARM only. */
    armVersion?: string;
    /** Whether the target is 32-bit ARM with the hard-float ABI. */
    isHardFloat: boolean;
    /** The version of glibc that the binary was compiled against. The static build has none. */
    glibcBuildVersion?: string;
  };
}
