# The shapes of providers' keys and tokens. A match blocks unless it reads as a placeholder.
#
#   hint     text that every match contains; a file without it is not searched for this format
#   pattern  a regular expression; where it has a group, the group is the secret
#   sample   a matching key for the tests, with {{alphabet:length}} standing for random characters
- {
    label: Anthropic API key,
    hint: sk-ant-,
    pattern: 'sk-ant-[a-z]{2,8}\d\d-[\w-]{40,}',
    sample: "sk-ant-api03-{{urlsafe:93}}AA",
  }
- { label: OpenAI API key, hint: sk-, pattern: 'sk-(?:proj|svcacct|admin|None)-[\w-]{40,}', sample: "sk-proj-{{urlsafe:120}}" }
- { label: OpenRouter API key, hint: sk-or-, pattern: "sk-or-v1-[0-9a-f]{64}", sample: "sk-or-v1-{{hex:64}}" }
- {
    label: Langfuse secret key,
    hint: sk-lf-,
    pattern: "sk-lf-[0-9a-f-]{36}",
    sample: "sk-lf-{{hex:8}}-{{hex:4}}-{{hex:4}}-{{hex:4}}-{{hex:12}}",
  }
- { label: OpenAI-style API key, hint: sk-, pattern: "(?<!-)sk-[A-Za-z0-9]{32,}", sample: "sk-{{alnum:48}}" }
- { label: Groq API key, hint: gsk_, pattern: "gsk_[A-Za-z0-9]{48,56}", sample: "gsk_{{alnum:52}}" }
- { label: xAI API key, hint: xai-, pattern: "xai-[A-Za-z0-9]{70,90}", sample: "xai-{{alnum:80}}" }
- { label: Perplexity API key, hint: pplx-, pattern: "pplx-[A-Za-z0-9]{48}", sample: "pplx-{{alnum:48}}" }
- { label: Hugging Face token, hint: hf_, pattern: "hf_[A-Za-z0-9]{34,40}", sample: "hf_{{alnum:34}}" }
- { label: Replicate token, hint: r8_, pattern: "r8_[A-Za-z0-9]{37,40}", sample: "r8_{{alnum:37}}" }
- { label: Pinecone API key, hint: pcsk_, pattern: 'pcsk_\w{50,}', sample: "pcsk_{{alnum:6}}_{{alnum:63}}" }
- {
    label: LangSmith API key,
    hint: lsv2_,
    pattern: "lsv2_(?:pt|sk)_[0-9a-f]{32}_[0-9a-f]{10}",
    sample: "lsv2_pt_{{hex:32}}_{{hex:10}}",
  }
- { label: Tavily API key, hint: tvly-, pattern: "tvly-(?:dev-|prod-)?[A-Za-z0-9]{32}", sample: "tvly-{{alnum:32}}" }
- { label: NVIDIA API key, hint: nvapi-, pattern: 'nvapi-[\w-]{60,}', sample: "nvapi-{{urlsafe:64}}" }
- { label: Cerebras API key, hint: csk-, pattern: "csk-[a-z0-9]{48}", sample: "csk-{{hex:48}}" }
- {
    label: Google API key,
    hint: AIza,
    pattern: 'AIza[\w-]{35}',
    sample: "AIza{{urlsafe:35}}",
    publicNear: "firebase|authDomain|maps|mobilesdk_app_id|GOOGLE_APP_ID|android\\.geo",
  }
- { label: Google OAuth client secret, hint: GOCSPX-, pattern: 'GOCSPX-[\w-]{28}', sample: "GOCSPX-{{urlsafe:28}}" }
- { label: Google OAuth token, hint: ya29., pattern: 'ya29\.[\w-]{60,}', sample: "ya29.{{urlsafe:100}}" }
- { label: AWS access key, hint: IA, pattern: "A[KS]IA[A-Z0-9]{16}", sample: "AKIA{{upper:16}}" }
- { label: Amazon Bedrock API key, hint: ABSK, pattern: "ABSK[A-Za-z0-9+/]{100,}={0,2}", sample: "ABSK{{b64:120}}" }
- {
    label: Azure storage key,
    hint: AccountKey=,
    pattern: "AccountKey=(?!Eby8vdM02x|C2y6yDjf5)([A-Za-z0-9+/]{86}==)",
    sample: "AccountKey={{b64:86}}==",
  }
- {
    label: Azure shared access key,
    hint: SharedAccessKey=,
    pattern: "SharedAccessKey=([A-Za-z0-9+/]{43}=)",
    sample: "SharedAccessKey={{b64:43}}=",
  }
- { label: Microsoft Entra client secret, hint: Q~, pattern: '[\w~.]{3}\dQ~[\w~.-]{31,34}', sample: "{{alnum:3}}8Q~{{alnum:34}}" }
- { label: Alibaba Cloud access key, hint: LTAI, pattern: "LTAI[A-Za-z0-9]{20}", sample: "LTAI{{alnum:20}}" }
- { label: DigitalOcean token, hint: _v1_, pattern: "do[opr]_v1_[0-9a-f]{64}", sample: "dop_v1_{{hex:64}}" }
- { label: Heroku API key, hint: HRKU-, pattern: 'HRKU-[\w-]{36,}', sample: "HRKU-AA{{urlsafe:58}}" }
- { label: Fly.io token, hint: fm2_, pattern: "fm2_[A-Za-z0-9+/]{100,}={0,2}", sample: "fm2_{{b64:120}}" }
- { label: Netlify token, hint: nfp_, pattern: "nfp_[A-Za-z0-9]{36}", sample: "nfp_{{alnum:36}}" }
- {
    label: Vercel Blob token,
    hint: vercel_blob_rw_,
    pattern: 'vercel_blob_rw_\w{40,}',
    sample: "vercel_blob_rw_{{alnum:16}}_{{alnum:30}}",
  }
- { label: GitHub token, hint: gh, pattern: "gh[pousr]_[A-Za-z0-9]{36,}", sample: "ghp_{{alnum:36}}" }
- {
    label: GitHub fine-grained token,
    hint: github_pat_,
    pattern: 'github_pat_\w{70,}',
    sample: "github_pat_{{alnum:22}}_{{alnum:59}}",
  }
- { label: GitLab token, hint: gl, pattern: 'gl(?:pat|dt|rt|ptt|oas)-[\w-]{20,}', sample: "glpat-{{alnum:20}}" }
- { label: Atlassian API token, hint: ATATT3, pattern: 'ATATT3[\w=-]{150,}', sample: "ATATT3{{urlsafe:186}}" }
- { label: npm token, hint: npm_, pattern: "npm_[A-Za-z0-9]{36}", sample: "npm_{{alnum:36}}" }
- { label: PyPI token, hint: pypi-AgE, pattern: 'pypi-AgE[\w-]{60,}', sample: "pypi-AgEIcHlwaS5vcmc{{urlsafe:70}}" }
- { label: RubyGems API key, hint: rubygems_, pattern: "rubygems_[0-9a-f]{48}", sample: "rubygems_{{hex:48}}" }
- { label: Docker Hub token, hint: dckr_, pattern: 'dckr_(?:pat|oat)_[\w-]{27,}', sample: "dckr_pat_{{alnum:27}}" }
- {
    label: Stripe secret key,
    hint: k_,
    pattern: "[sr]k_(?:live|test|prod)_(?!4eC39HqLyjWDarjtT|BQokikJOvBiI2HlW)[A-Za-z0-9]{24,}",
    sample: "sk_live_51{{alnum:97}}",
  }
- { label: Webhook signing secret, hint: whsec_, pattern: "whsec_[A-Za-z0-9+/]{32,}={0,2}", sample: "whsec_{{alnum:32}}" }
- { label: Square token, hint: sq0, pattern: 'sq0(?:atp|csp)-[\w-]{22,43}', sample: "sq0csp-{{urlsafe:43}}" }
- {
    label: Braintree access token,
    hint: access_token$,
    pattern: 'access_token\$production\$[0-9a-z]{16}\$[0-9a-f]{32}',
    sample: "access_token$production${{hex:16}}${{hex:32}}",
  }
- { label: Shopify token, hint: shp, pattern: "shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}", sample: "shpat_{{hex:32}}" }
- {
    label: Slack token,
    hint: xox,
    pattern: 'xox[abeoprs]-\d[A-Za-z0-9-]{30,}',
    sample: "xoxb-{{digits:13}}-{{digits:13}}-{{alnum:24}}",
  }
- {
    label: Slack app token,
    hint: xapp-,
    pattern: 'xapp-\d-[A-Z0-9]+-\d+-[0-9a-f]{32,}',
    sample: "xapp-1-A{{upper:10}}-{{digits:13}}-{{hex:64}}",
  }
- {
    label: Slack webhook,
    hint: hooks.slack.com,
    pattern: 'hooks\.slack\.com/services/T\w+/B\w+/([A-Za-z0-9]{24})',
    sample: "https://hooks.slack.com/services/T{{upper:9}}/B{{upper:9}}/{{alnum:24}}",
  }
- {
    label: Discord webhook,
    hint: /api/webhooks/,
    pattern: 'discord(?:app)?\.com/api/webhooks/\d+/([\w-]{60,})',
    sample: "https://discord.com/api/webhooks/{{digits:19}}/{{urlsafe:68}}",
  }
- {
    label: Discord bot token,
    hint: .G,
    pattern: '[MNO][A-Za-z0-9]{23,25}\.G[\w-]{5}\.[\w-]{38}',
    sample: "MT{{alnum:24}}.G{{alnum:5}}.{{alnum:38}}",
  }
- { label: Telegram bot token, hint: ":AA", pattern: '(?:bot)?(\d{8,10}:AA[\w-]{33})', sample: "{{digits:10}}:AA{{alnum:33}}" }
- { label: Twilio API key, hint: SK, pattern: "SK[0-9a-f]{32}", sample: "SK{{hex:32}}" }
- { label: SendGrid API key, hint: SG., pattern: 'SG\.[\w-]{22}\.[\w-]{43}', sample: "SG.{{urlsafe:22}}.{{urlsafe:43}}" }
- { label: Resend API key, hint: re_, pattern: "re_[A-Za-z0-9]{8}_[A-Za-z0-9]{24}", sample: "re_{{alnum:8}}_{{alnum:24}}" }
- { label: Mailgun API key, hint: key-, pattern: "(?<!-)key-[0-9a-f]{32}", sample: "key-{{hex:32}}" }
- { label: Mailchimp API key, hint: -us, pattern: '[0-9a-f]{32}-us\d{1,2}', sample: "{{hex:32}}-us14" }
- {
    label: Brevo API key,
    hint: xkeysib-,
    pattern: "xkeysib-[0-9a-f]{64}-[A-Za-z0-9]{16}",
    sample: "xkeysib-{{hex:64}}-{{alnum:16}}",
  }
- { label: Supabase secret key, hint: sb, pattern: 'sb_secret_[\w-]{30,}|sbp_[0-9a-f]{40}', sample: "sb_secret_{{alnum:31}}" }
- {
    label: Supabase service-role key,
    hint: eyJ,
    pattern: 'eyJ[\w-]{10,}\.eyJ[\w-]*(?:c2VydmljZV9yb2xl|NlcnZpY2Vfcm9sZ|zZXJ2aWNlX3JvbG)[\w-]*\.([\w-]{40,})',
    sample: "eyJhbGciOiJIUzI1NiJ9.eyJyb2xlIjoic2VydmljZV9yb2xlIn0.{{urlsafe:43}}",
  }
- { label: PlanetScale token, hint: pscale_, pattern: 'pscale_(?:tkn|pw|oauth)_[\w.-]{32,}', sample: "pscale_pw_{{alnum:43}}" }
- { label: Databricks token, hint: dapi, pattern: "dapi[0-9a-f]{32}", sample: "dapi{{hex:32}}" }
- { label: Notion token, hint: ntn_, pattern: "ntn_[A-Za-z0-9]{46}", sample: "ntn_{{digits:11}}{{alnum:35}}" }
- { label: Linear API key, hint: lin_api_, pattern: "lin_api_[A-Za-z0-9]{40}", sample: "lin_api_{{alnum:40}}" }
- { label: Airtable token, hint: pat, pattern: 'pat[A-Za-z0-9]{14}\.[0-9a-f]{64}', sample: "pat{{alnum:14}}.{{hex:64}}" }
- { label: Figma token, hint: figd_, pattern: 'figd_[\w-]{40}', sample: "figd_{{alnum:40}}" }
- { label: Postman API key, hint: PMAK-, pattern: "PMAK-[0-9a-f]{24}-[0-9a-f]{34}", sample: "PMAK-{{hex:24}}-{{hex:34}}" }
- { label: Sentry token, hint: sntry, pattern: 'sntrys_[\w+/=]{60,}|sntryu_[0-9a-f]{64}', sample: "sntryu_{{hex:64}}" }
- { label: PostHog personal key, hint: phx_, pattern: "phx_[A-Za-z0-9]{40,}", sample: "phx_{{alnum:43}}" }
- {
    label: Grafana token,
    hint: gl,
    pattern: "glsa_[A-Za-z0-9]{32}_[0-9a-f]{8}|glc_[A-Za-z0-9+/]{40,}={0,2}",
    sample: "glsa_{{alnum:32}}_{{hex:8}}",
  }
- { label: New Relic API key, hint: NRAK-, pattern: "NRAK-[A-Z0-9]{27}", sample: "NRAK-{{upper:27}}" }
- { label: Mapbox secret token, hint: sk.eyJ, pattern: 'sk\.eyJ[\w-]{40,}\.[\w-]{22}', sample: "sk.eyJ{{alnum:70}}.{{alnum:22}}" }
- {
    label: Doppler token,
    hint: dp.,
    pattern: 'dp\.(?:pt|st|sa|ct)\.(?:[\w-]+\.)?[A-Za-z0-9]{40,44}',
    sample: "dp.pt.{{alnum:43}}",
  }
- { label: Vault token, hint: hv, pattern: 'hv[sb]\.[\w-]{24,}', sample: "hvs.{{urlsafe:90}}" }
- {
    label: Terraform Cloud token,
    hint: .atlasv1.,
    pattern: '[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}',
    sample: "{{alnum:14}}.atlasv1.{{alnum:67}}",
  }
- { label: Pulumi token, hint: pul-, pattern: "pul-[0-9a-f]{40}", sample: "pul-{{hex:40}}" }
- {
    label: Tailscale key,
    hint: tskey-,
    pattern: "tskey-[a-z]+-[A-Za-z0-9]{10,}-[A-Za-z0-9]{25,}",
    sample: "tskey-auth-{{alnum:12}}-{{alnum:32}}",
  }
- { label: 1Password service token, hint: ops_eyJ, pattern: "ops_eyJ[A-Za-z0-9+/]{200,}={0,2}", sample: "ops_eyJ{{b64:250}}" }
- {
    label: age secret key,
    hint: AGE-SECRET-KEY-1,
    pattern: "AGE-SECRET-KEY-1[A-Z0-9]{58}",
    sample: "AGE-SECRET-KEY-1{{upper:58}}",
  }
