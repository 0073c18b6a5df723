import { regex, regexWith } from "../../../model/regex.ts";

/** Any text that may belong to a guard. It errs towards yes, since it only decides what is parsed. */
export const GUARD_LIKE = regexWith("i")`
  auth(?!or(?!i[sz]))|guard|protect|log(?:ged)?.?in|sign(?:ed)?.?in|permission|required|forbidden
  |(?:require|ensure|verify|check|assert|validate|with|must|only|has|is)s?_?
  (?:be_?)?(?:user|admin|staff|role|session|token|access|owner|member|scope|api)
  |current_?\w*user|session|jwt|api_?key|private|restrict|superuser|passes_?test|admin_?(?:only|proc|route)
  |\b40[13]\b|@Secured|RolesAllowed|Depends\(|Security\(|![\w.]*user
`;

/** A base class or a router's class that is named for those whom it serves. */
export const FOR_MEMBERS = /\b\w*(?:User|Admin|Staff|Member)\w*(?:Controller|Router\(|View|Mixin)/;

/** Code by which one route steps out from under the guards of its app. */
export const OPTS_OUT = regex`
  @(?:Public|IsPublic|SkipAuth|AllowAnonymous)\(|\bAllowAny\b|\blogin_not_required\b
  |\bskipAuth:\s*true|\bpermission_classes\s*(?:=|\()\s*[[(]\s*[\])]
`;

/** The names below are matched in snake case. */
export const inSnakeCase = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3_$2$4")
    .replace(/[.$]/g, "_")
    .replace(/^_+/, "")
    .toLowerCase();

/** Names that say that a caller is turned away. */
export const ENFORCES = regex`
  ^(?:require|ensure|verify|check|assert|enforce|need|must|must_be|with|only|validate)s?_(?:\w+_)?
  (?:auth|authentication|authenticated|authorization|authorized|login|logged_in|signed_in|signin
  |admin|staff|superuser|roles?|permissions?|jwt|api_key|access)(?:_|$)
  |^requires?_(?:\w+_)?(?:user|session|token|owner|member|scopes?)(?:_|$)|^(?:ensure|with)_user$
  |^(?:verify|check)_(?:user|session|token|access_token|id_token|bearer_token)$
  |(?:^|_)(?:login|auth|authentication|admin|staff|member|superuser|permissions?|roles?|jwt|token
  |key|user|scopes?)_required(?:_|$)
  |(?:^|_)(?:auth|jwt|roles?|admin|session|login|permissions?|key|token|access|route)_guard$
  |^(?:authenticate|authorize|authorise)(?:_|$)|^protect(?:_route|_page|_api)?$|^restrict_to
  |^(?:protected|private|authed|authenticated|admin)_(?:route|procedure|action|action_client)$
  |^(?:protected|authenticated)(?:_layout|_page)?$|^auth_(?:action_client|check|gate|procedure)$
  |^(?:admin|staff)_only$|^user_passes_test|^is_(?:authenticated|logged_in|admin_user)(?:_|$)
  |^(?:auth|jwt|authentication|admin)_middleware$|^(?:basic|bearer|jwt|token|key|api_key)_auth$
  |^(?:pre_authorize|secured|roles_allowed)$|^signed_in$|^django_model_permissions$
`;

/** Names that tell who calls. They guard as a middleware or a dependency, or once they are tested. */
export const IDENTIFIES = regex`
  ^(?:auth|jwt|is_admin|is_staff|is_owner|has_role|has_permission|validate_request)$
  |^(?:get_|use_)?current_(?:\w+_)?(?:user|superuser|admin)(?:_id|_dep)?$
  |^(?:get|use)_(?:server_|auth_|admin_)(?:session|user)$|^(?:get_api_key|get_auth|use_auth)$
`;

export const IS_LENIENT = regex`
  optional|maybe|or_none|or_null|^try_|not_required|anonymous|guest|csrf|captcha|(?:^|_)no_
  |_(?:schema|error|exception|options|config|url|form|router|routes|controller|props|type|response)$
`;

/** Names that may be a guard's, which is enough for one that takes another's place. */
export const MAY_GUARD = regex`
  (?:^|_)(?:auth[nz]?|authenticat\w+|authoriz\w+|guard\w*|gate\w*|protect\w*|permissions?|roles?|acl
  |rbac|policy|staff|admins?|superuser|logged|signed|jwt|restrict\w*|secured?|unauthori[sz]ed
  |forbidden|owner|members?|access)(?:_|$)|^(?:require|ensure|must|can)s?_|^with_session
`;
