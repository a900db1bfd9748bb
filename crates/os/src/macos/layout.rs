//! Where the kernel puts what we read, for the structures that the libc crate lacks.
//!
//! The comment after each constant is the C expression that it equals. `scripts/cross-clippy`
//! compiles those against the system's headers, for both architectures.

pub const PROCESS_SIZE: usize = 648; // sizeof(struct kinfo_proc)
pub const START_SECONDS: usize = 0; // offsetof(struct kinfo_proc, kp_proc.p_starttime.tv_sec)
pub const START_MICROS: usize = 8; // offsetof(struct kinfo_proc, kp_proc.p_starttime.tv_usec)
pub const STATE: usize = 36; // offsetof(struct kinfo_proc, kp_proc.p_stat)
pub const PID: usize = 40; // offsetof(struct kinfo_proc, kp_proc.p_pid)
pub const IGNORED_SIGNALS: usize = 232; // offsetof(struct kinfo_proc, kp_proc.p_sigignore)
pub const HANG_UP: u32 = 1; // sigmask(SIGHUP)
pub const NAME: usize = 243; // offsetof(struct kinfo_proc, kp_proc.p_comm)
pub const NAME_SIZE: usize = 17; // MAXCOMLEN + 1
pub const REAL_USER: usize = 392; // offsetof(struct kinfo_proc, kp_eproc.e_pcred.p_ruid)
pub const SAVED_USER: usize = 396; // offsetof(struct kinfo_proc, kp_eproc.e_pcred.p_svuid)
pub const USER: usize = 420; // offsetof(struct kinfo_proc, kp_eproc.e_ucred.cr_uid)
pub const PARENT: usize = 560; // offsetof(struct kinfo_proc, kp_eproc.e_ppid)
pub const GROUP: usize = 564; // offsetof(struct kinfo_proc, kp_eproc.e_pgid)
pub const TERMINAL: usize = 572; // offsetof(struct kinfo_proc, kp_eproc.e_tdev)
pub const TERMINAL_GROUP: usize = 576; // offsetof(struct kinfo_proc, kp_eproc.e_tpgid)
pub const NO_DEVICE: u32 = 0xffffffff; // (uint32_t)NODEV
pub const STOPPED: u8 = 4; // SSTOP
pub const DEFUNCT: u8 = 5; // SZOMB

pub const OPEN_FLAGS: usize = 0; // offsetof(struct pipe_fdinfo, pfi.fi_openflags)
pub const OPEN_FOR_READING: u32 = 1; // FREAD

pub const FILE_FLAVOR: i32 = 2; // PROC_PIDFDVNODEPATHINFO
pub const FILE_SIZE: usize = 1200; // sizeof(struct vnode_fdinfowithpath)
pub const FILE_PATH: usize = 176; // offsetof(struct vnode_fdinfowithpath, pvip.vip_path)

pub const PATH_SIZE: usize = 1024; // MAXPATHLEN

pub const REGION_SIZE: usize = 1272; // sizeof(struct proc_regionwithpathinfo)
pub const REGION_ADDRESS: usize = 80; // offsetof(struct proc_regioninfo, pri_address)
pub const REGION_LENGTH: usize = 88; // offsetof(struct proc_regioninfo, pri_size)
pub const REGION_PATH: usize = 248; // offsetof(struct proc_regionwithpathinfo, prp_vip.vip_path)

pub const PIPE_FLAVOR: i32 = 6; // PROC_PIDFDPIPEINFO
pub const PIPE_SIZE: usize = 184; // sizeof(struct pipe_fdinfo)
pub const PIPE_END: usize = 160; // offsetof(struct pipe_fdinfo, pipeinfo.pipe_handle)
pub const PIPE_PEER: usize = 168; // offsetof(struct pipe_fdinfo, pipeinfo.pipe_peerhandle)

pub const SOCKET_FLAVOR: i32 = 3; // PROC_PIDFDSOCKETINFO
pub const SOCKET_SIZE: usize = 792; // sizeof(struct socket_fdinfo)
pub const SOCKET_END: usize = 160; // offsetof(struct socket_fdinfo, psi.soi_so)
pub const SOCKET_KIND: usize = 256; // offsetof(struct socket_fdinfo, psi.soi_kind)
pub const KIND_TCP: u32 = 2; // SOCKINFO_TCP
pub const KIND_UNIX: u32 = 3; // SOCKINFO_UN
/// The offsets below count from here.
pub const PROTOCOL: usize = 264; // offsetof(struct socket_fdinfo, psi.soi_proto)

pub const UNIX_PEER: usize = 0; // offsetof(struct un_sockinfo, unsi_conn_so)
pub const UNIX_NAME: usize = 18; // offsetof(struct un_sockinfo, unsi_addr.ua_sun.sun_path)
pub const UNIX_PEER_NAME: usize = 273; // offsetof(struct un_sockinfo, unsi_caddr.ua_sun.sun_path)

pub const REMOTE_PORT: usize = 0; // offsetof(struct tcp_sockinfo, tcpsi_ini.insi_fport)
pub const LOCAL_PORT: usize = 4; // offsetof(struct tcp_sockinfo, tcpsi_ini.insi_lport)
pub const IP_VERSIONS: usize = 24; // offsetof(struct tcp_sockinfo, tcpsi_ini.insi_vflag)
pub const REMOTE_HOST: usize = 32; // offsetof(struct tcp_sockinfo, tcpsi_ini.insi_faddr)
pub const LOCAL_HOST: usize = 48; // offsetof(struct tcp_sockinfo, tcpsi_ini.insi_laddr)
pub const V4_IN_HOST: usize = 12; // offsetof(struct in4in6_addr, i46a_addr4)
pub const TCP_STATE: usize = 80; // offsetof(struct tcp_sockinfo, tcpsi_state)
pub const IP_V4: u8 = 1; // INI_IPV4
pub const LISTENING: u32 = 1; // TSI_S_LISTEN
pub const ESTABLISHED: u32 = 4; // TSI_S_ESTABLISHED
